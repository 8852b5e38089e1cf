"""The first release of a small game. As a script: write it into a folder, play it, and save it."""

import sys
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import pygame

from ecs_tiles import EnteredArea, Entity, Game, Shared, component
from ecs_tiles.components import Clip, Sprite

FILES = {
    "units.toml": """
[person]
sprite = { sheet = "person.png", frame = [4, 4], clips.bow.frames = [1] }
body = {}
stamina = { hp = 10, most = 10 }
[hen]
stamina = { hp = 2, most = 2 }
wallet = {}
""",
    "hall.toml": """
map = "hall.tmx"
units = "units.toml"
spawn = [
  { type = "person", name = "hero", at = [0, 0], controlled = {}, wallet.coins = 3 },
  { type = "hen", at = [1, 3] },
  { type = "hen", at = [2, 3] },
  { type = "hen", name = "supper", at = [3, 3] },
  { name = "stairs", at = [5, 3], door = { scene = "vault.toml", arrive = [0, 0] } },
]
""",
    "vault.toml": """
map = { rows = ["....", ".#.."], tile_size = 16 }
units = "units.toml"
spawn = [{ type = "hen", name = "stray", at = [3, 0] }]
""",
    "hall.tmx": """
<map orientation="orthogonal" width="6" height="4" tilewidth="16" tileheight="16">
<properties><property name="weather" value="fair"/></properties>
<tileset firstgid="1" name="land" tilewidth="16" tileheight="16"><image source="land.png"/>
<tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
</tileset>
<tileset firstgid="3" name="sea" tilewidth="16" tileheight="16"><image source="sea.png"/></tileset>
<layer name="Ground"><data encoding="csv">
1,1,1,1,1,1,
1,1,2,2,1,1,
1,1,1,1,1,3,
1,1,1,1,1,1
</data></layer>
<objectgroup name="Things">
<object id="1" name="porch" x="0" y="0" width="32" height="16"/>
<object id="2" name="beat" x="56" y="8"><polyline points="0,0 32,0"/></object>
<object id="3" name="guard" type="person" x="56" y="8"><properties>
<property name="patrol.route" value="beat"/></properties><point/></object>
<object id="4" name="chest" x="0" y="32" width="16" height="16"><properties>
<property name="loot" value="rope"/><property name="trap" type="bool" value="true"/>
</properties></object>
</objectgroup></map>""",
}
PICTURES = {
    "land.png": (16, ["green", "gray"]),
    "sea.png": (16, ["blue", "white"]),
    "person.png": (4, ["red", "red"]),
    "crown.png": (4, ["gold", "gold"]),
}


def paint(path, side, colors):
    picture = pygame.Surface((side * len(colors), side))
    for index, color in enumerate(colors):
        picture.fill(color, (index * side, 0, side, side))
    pygame.image.save(picture, path)


def write(folder):
    for name, text in FILES.items():
        (folder / name).write_text(text)
    for name, picture in PICTURES.items():
        paint(folder / name, *picture)


def play(folder):
    class Temper(Enum):
        CALM = 0
        CROSS = 1

    @component(packed=True)
    class Stamina:
        hp: int = 1
        most: int = 1
        temper: Temper = Temper.CALM
        title: Shared[str] = ""

    @dataclass
    class Keepsake:
        name: str

    @component
    class Wallet:
        coins: int = 0
        limit: int = 50
        payee: Entity = 0

    game = Game(folder / "hall.toml", flags={"score": 0, "lives": 3, "hints": True})
    game.on(EnteredArea, lambda event: None)
    hall, hero = game.world, game.world.find("hero")
    hall.get(hero, Stamina).hp, hall.get(hero, Stamina).temper = 7, Temper.CROSS
    hall.add(hero, Clip("bow", loop=True))
    hall.despawn(hall.find("supper"))
    hall.move_to(3, 16, 32)
    hall.spawn("hen", name="chick", at=(4, 2))
    hall.spawn("person", name="king", at=(1, 0))
    hall.get(hall.find("king"), Sprite).sheet = str(folder / "crown.png")
    hall.map.set_tile("Ground", 2, 1, hall.map.gid("sea", 1))
    hall.map.set_obstacle(4, 1, "mud")
    hall.map.object("chest").properties["loot"] = "nothing"
    del hall.map.object("chest").properties["trap"]
    hall.map.properties["weather"] = "storm"
    game.flags.update(score=40, gift=Keepsake("ring"))
    del game.flags["hints"]
    game.step(3)
    game.go("vault.toml", (0, 0))
    game.step(2)
    game.world.map.set_tile("Ground", 2, 1, int(game.world.map.layer("Ground").tiles[1, 1]))
    game.go("hall.toml", (0, 0))
    game.step(2)
    game.save(folder / "slot")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
    play(Path(sys.argv[1]))
