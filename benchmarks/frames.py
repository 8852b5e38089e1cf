"""Whole frames: one step and one draw."""

from benchmarks.scenes import Scene
from benchmarks.stacks import Arcade, Ours, Tuned, Usual
from benchmarks.timing import Case

PEERS = {Usual: "usual", Tuned: "tuned", Arcade: "Arcade"}

VILLAGE = Scene("village", (64, 64), 0.05, 200)
HORDE = Scene("horde", (42, 24), 0.02, 10_000, blocks=False)
REALM = Scene("realm", (1024, 1024), 0.10, 100_000)


def compare(scene, targets):
    scene.prepare()
    for kind, target in targets.items():
        ours, peer = Ours(scene), kind(scene)

        def check(ours=ours, peer=peer):
            ours.check()
            peer.check()

        yield Case(scene.name, ours.way, peer.way, target, PEERS[kind], check)
        ours.world.close()
        peer.close()


def cases():
    yield from compare(VILLAGE, {Usual: 5, Tuned: 1})
    yield from compare(HORDE, {Usual: 35, Tuned: 2, Arcade: 2})
    yield from compare(REALM, {Usual: 75, Tuned: 1, Arcade: 2})
