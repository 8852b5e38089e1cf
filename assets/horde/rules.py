"""The Long Night: outlast the horde until dawn.

This is ordinary user code. The night is played in field.toml. For a menu the game goes to the empty
scene menu.toml, so the field stands still while ticks go on, and a replay holds each choice.
"""

from functools import partial
from pathlib import Path

import pygame

from ecs_tiles import Game, Touched, World
from ecs_tiles.assets.horde import foes, hud, weapons
from ecs_tiles.assets.horde.components import Enemy, Night, Shot, Survivor, Upgrade
from ecs_tiles.components import Controlled, Identity, Sprite

SCENE = Path(__file__).with_name("field.toml")
TITLE = "The Long Night"
RESOLUTION = 1280, 720
CARDS = 3
MOONLIGHT, DAYLIGHT = (105, 115, 185, 255), (255, 255, 255, 255)


class Rules:
    """`game.flags` has the open `menu`, the upgrades that it `offers`, and the `cursor` on them."""

    def __init__(self, game: Game) -> None:
        self.game, self.field = game, game.world
        game.flags.update(menu="title", offers=[], cursor=0, pointer=None)
        self.light(MOONLIGHT)
        self.nightfall = game.snapshot()

    def play(self, world: World, dt: float) -> None:
        hero = world.find("hero")
        survivor, sprite = world.get(hero, Survivor), world.get(hero, Sprite)
        world.get(hero, Controlled).speed = survivor.speed * weapons.bonus(world, "boots")
        pale = min(sprite.tint[1] + 12, 255)
        sprite.tint = (255, pale, pale)
        world.each(weapons.swing, weapons.CIRCLE)
        world.each(foes.gather, hero, survivor.magnet * weapons.bonus(world, "magnet"))
        world.each(foes.fight, hero)

        if self.game.flags["menu"]:
            self.open(self.game.flags["menu"])
        elif survivor.life <= 0:
            self.open("lost")
        elif world.clock.time >= world.get(world.find("night"), Night).seconds:
            self.dawn()
        elif survivor.gems >= survivor.gems_needed:
            self.level_up(survivor)

    def dawn(self) -> None:
        self.field.despawn([foe for foe, _ in self.field.query(Enemy)])
        self.light(DAYLIGHT)
        self.open("won")

    def light(self, tint: tuple[int, int, int, int]) -> None:
        for layer in self.field.map.layers:
            layer.tint = tint

    def level_up(self, survivor: Survivor) -> None:
        survivor.gems -= survivor.gems_needed
        survivor.level += 1
        cards = self.field.query(Upgrade, Identity)
        names = [identity.name for _, (card, identity) in cards if card.level < card.most]
        if names:
            self.open("level", *self.field.rng.permutation(names)[:CARDS].tolist())

    def open(self, menu: str, *offers: str) -> None:
        self.game.flags.update(menu=menu, offers=list(offers), cursor=0)
        self.game.go("menu.toml", arrive=(0, 0), travellers=[])

    def choose(self, world: World, dt: float) -> None:
        if world is self.field:
            return
        flags, pressed = self.game.flags, world.input.pressed
        if flags["menu"] == "level":
            if (card := self.picked_card(world)) is not None:
                self.field.get(self.field.find(flags["offers"][card]), Upgrade).level += 1
                self.close()
        elif pressed("confirm") or pressed("click"):
            if flags["menu"] == "title":
                self.close()
            else:
                self.game.restore(self.nightfall)

    def picked_card(self, world: World) -> int | None:
        """Moves the cursor by keys, pad or mouse, and gives the card that is taken, if one is."""
        flags, pressed, pointer = self.game.flags, world.input.pressed, world.input.pointer
        boxes = hud.card_boxes(world.camera.view, len(flags["offers"]))
        flags["cursor"] = (flags["cursor"] + pressed("right") - pressed("left")) % len(boxes)
        moved, flags["pointer"] = pointer != flags["pointer"], pointer
        for card, box in enumerate(boxes):
            pointed = box.collidepoint(pointer)
            if pressed(f"card {card + 1}") or (pointed and pressed("click")):
                return card
            if pointed and moved:
                flags["cursor"] = card
        return flags["cursor"] if pressed("confirm") else None

    def close(self) -> None:
        self.game.flags.update(menu="", offers=[])
        self.game.go(SCENE.name, arrive=(0, 0), travellers=[])

    def draw(self, world: World, screen: pygame.Surface) -> None:
        if world is self.field:
            hud.draw_status(world, screen)
        else:
            self.field.draw(screen)
            hud.draw_menu(self.field, screen, self.game.flags)


def setup(game: Game) -> None:
    rules, field = Rules(game), game.world
    field.add_system(foes.send_waves)
    field.add_system(weapons.fire)
    field.on(Touched, partial(weapons.hit, field), having=Shot, other=Enemy)
    field.add_system(foes.show_damage, stage="late")
    field.add_system(rules.play, stage="late")
    game.add_system(rules.choose, stage="input")
    game.add_system(rules.draw, stage="overlay")


def count_foes(field: World) -> int:
    with field.arrays(Enemy) as (enemies,):
        return len(enemies)
