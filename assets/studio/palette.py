"""Every colour of the sample. Ramps run from a cool dark to a warm light."""

Colour = tuple[int, ...]
Ramp = list[Colour]


def ramp(codes: str) -> Ramp:
    """Colours from hexadecimal RRGGBB or RRGGBBAA codes."""
    return [tuple(bytes.fromhex(code.ljust(8, "f"))) for code in codes.split()]


INK, SHADOW, CLEAR = ramp("2b1b33 1f1b4548 00000000")
GRASS = ramp("2f6150 437f4e 5c9c4c 74ae50 90c25a b8d870")
LEAF = ramp("1f4747 2b664c 3f8a4c 66ad4e a3d162")
PINE = ramp("1a3442 1f4d4d 2a6b57 438c5f 7ab56e")
AUTUMN = ramp("6b2f42 a8453d d9703c f09f45 fcd06b")
BLOSSOM = ramp("7a4072 b55f8c e088a5 f5b3bf ffe0dc")
EARTH = ramp("6b4442 94634a bd8c5c d4a86c e6c285")
SAND = ramp("a8805f d1b07d ebd196 f7e6b3")
WATER = ramp("2d5f9e 357ab5 4299c4 62bdd1 a5e3e0 effcf2")
STONE = ramp("45405e 66607a 8c8494 b3a8aa d6cbbd")
PAVING = ramp("94796d b39c88 cbb89e d8c8ac")
CRAG = ramp("47304a 6e4852 96665c b8876b d9ae82")
CAVERN = ramp("171226 262040 383056 4d436e 665a87 8a7ba6")
DUST = ramp("423750 54455c 615166 705e70")
WOOD = ramp("4a2c3a 70423d 9c623f c28a52 e0b473")
PLASTER = ramp("b3948c dec3a3 f5e3c0 fffaeb")
STRAW = ramp("7a4a3a b0783d d9a347 edc75e fae68f")
RED = ramp("5e2440 96323f c74b42 e8744f f7a36b")
BLUE = ramp("2a2f5e 35498a 4470b0 5f9acc 94c7e0")
PURPLE = ramp("3b2457 5c3580 854da8 b073c7 dba6e0")
TEAL = ramp("1f4052 246370 2f8f8a 55bda3 a8edcc")
SKIN = ramp("b86b5c e8a07d fcc99f")
TAN = ramp("70403d a16647 c78a5c")
FIRE = ramp("b82e3d f05d33 ffa03b ffd95e fff7c9")
