import gc
from dataclasses import dataclass

from ecs_tiles.ecs.dispatch import Events


@dataclass
class Ping:
    number: int


def test_lambdas_fire_in_the_order_added():
    events, heard = Events(), []
    for name in "abcdef":
        events.on(Ping, lambda ping, name=name: heard.append(f"{name}{ping.number}"))
    gc.collect()
    events.emit(Ping(1))
    events.emit("not a ping")
    assert heard == ["a1", "b1", "c1", "d1", "e1", "f1"]


def test_a_handler_may_remove_itself_and_a_later_one():
    events, heard = Events(), []

    def once(ping):
        heard.append("once")
        events.off(Ping, once)
        events.off(Ping, heard.append)

    events.on(Ping, once)
    events.on(Ping, lambda ping: heard.append("always"))
    events.on(Ping, heard.append)
    events.emit(Ping(1))
    events.emit(Ping(2))
    assert heard == ["once", "always", "always"]


def test_an_event_is_wanted_only_while_someone_listens():
    events = Events()
    events.on(Ping, print)
    assert events.wanted(Ping)
    events.off(Ping, print)
    assert not events.wanted(Ping)
