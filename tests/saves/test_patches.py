"""A save of a game's first release, loaded by a later one. `manor.py` says how it was played."""

from dataclasses import field

import pygame
import pytest

from ecs_tiles import DataError, EnteredArea, Game, LeftArea
from ecs_tiles.components import (
    Clip,
    Door,
    GridCell,
    Identity,
    Patrol,
    Position,
    Sprite,
    Velocity,
    Wander,
)
from ecs_tiles.saves import envelope
from ecs_tiles.testing import collect


def cell(world, name):
    at = world.get(world.find(name), GridCell)
    return at.col, at.row


def hens(world):
    units = world.query(Identity, GridCell)
    return [(at.col, at.row) for _, (who, at) in units if who.type == "hen"]


def color_at(game, col, row):
    game.draw(screen := pygame.Surface(game.world.camera.view))
    return screen.get_at([int(n) for n in game.world.camera.world_to_screen(col * 16, row * 16)])


def plays_on(game):
    game.step(30)
    game.draw(pygame.Surface(game.world.camera.view))
    digest = game.digest()
    game.restore(game.snapshot())
    assert game.digest() == digest


def test_with_no_change_all_is_as_it_was_played(patch):
    game = patch.load()
    hall, chest = game.world, game.world.map.object("chest")
    assert hall.get(hall.find("hero"), patch.Stamina) == patch.Stamina(
        7, 10, "", patch.Temper.CROSS
    )
    assert hens(hall) == [(1, 2), (2, 3), (4, 2)]
    assert hall.get(hall.find("king"), Sprite).sheet == str(patch.folder / "crown.png")
    assert (chest.properties, hall.map.properties) == ({"loot": "nothing"}, {"weather": "storm"})
    assert game.flags == {"score": 40, "lives": 3, "gift": patch.Keepsake("ring")}
    plays_on(game)


def test_the_save_names_no_module_and_no_folder(first_release):
    contents = envelope.read(first_release / "slot", "game save")
    for word in ("ecs_tiles", "__main__", first_release.name):
        assert word.encode() not in contents


def test_a_type_s_fields_and_components_change_where_play_left_them_alone(patch):
    patch.edit(
        "units.toml", "hp = 10, most = 10", "hp = 12, most = 14", "wallet = {}", "wander = {}"
    )
    patch.declare("Wallet", coins=(int, 0), limit=(int, 99), payee=(int, 0))
    hall = patch.load().world
    hero, king, chick = map(hall.find, ("hero", "king", "chick"))
    stamina = [hall.get(unit, patch.Stamina) for unit in (hero, king)]
    assert [(each.hp, each.most) for each in stamina] == [(7, 14), (12, 14)]
    assert hall.get(hero, patch.Wallet) == patch.Wallet(3, 99)
    assert (hall.has(chick, Wander), hall.has(chick, patch.Wallet)) == (True, False)


def test_what_a_component_has_come_to_need_is_added(patch):
    patch.declare("Wallet", needs=[Velocity], coins=(int, 0), limit=(int, 50), payee=(int, 0))
    hall = patch.load().world
    assert (hall.has(hall.find("chick"), Velocity), hall.has(hall.find("king"), Velocity)) == (1, 0)


def test_a_renamed_picture_route_and_clip(patch):
    patch.rename("person.png", "folk.png")
    patch.edit("units.toml", "person.png", "folk.png", "clips.bow", "clips.nod")
    patch.edit("hall.tmx", '"beat"', '"round"')
    game = patch.load()
    hall, hero = game.world, game.world.find("hero")
    sheets = [hall.get(unit, Sprite).sheet for unit in (hero, hall.find("king"))]
    assert sheets == [patch.folder / "folk.png", str(patch.folder / "crown.png")]
    assert (list(hall.get(hero, Sprite).clips), hall.has(hero, Clip)) == (["nod"], False)
    assert hall.get(hall.find("guard"), Patrol).route == "round"
    plays_on(game)


def test_spawns_and_objects_come_move_and_go_and_the_despawned_stay_gone(patch):
    patch.edit("hall.toml", "[1, 3]", "[0, 3]", "[2, 3]", "[4, 3]", "[3, 3]", "[3, 2]")
    patch.edit("hall.toml", "spawn = [", 'spawn = [{ name = "gate", at = [5, 1], door = {} },')
    patch.edit("hall.tmx", 'id="3" name="guard"', 'id="9" name="cook"')
    patch.edit("vault.toml", '{ type = "hen", name = "stray", at = [3, 0] }', "")
    game = patch.load()
    hall = game.world
    assert hens(hall) == [(1, 2), (4, 3), (4, 2)]
    assert hall.has(hall.find("gate"), Door)
    assert cell(hall, "cook") == (3, 0)
    assert "guard" not in [who.name for _, (who,) in hall.query(Identity)]
    game.go("vault.toml", (0, 0))
    game.step()
    assert hens(game.world) == []


def test_the_new_map_has_the_cells_that_play_edited(patch, manor):
    manor.paint(patch.folder / "land.png", 16, ["green", "gray", "red", "red"])
    patch.edit("hall.tmx", 'firstgid="3"', 'firstgid="5"', "1,1,1,1,1,3", "1,1,1,2,1,5")
    patch.edit("hall.tmx", "1,1,2,2,1,1", "1,1,2,1,1,1", 'value="rope"', 'value="gem"')
    roof = f'<layer name="Roof"><data encoding="csv">{"0," * 23}3</data></layer>'
    patch.edit("hall.tmx", "<objectgroup", roof + "<objectgroup")
    patch.edit("vault.toml", "tile_size", 'legend."~" = { color = "#0000ff" }, tile_size')
    game = patch.load()
    tiles = game.world.map
    colors = [color_at(game, *at) for at in ((2, 1), (3, 1), (5, 2), (5, 3))]
    assert colors == [pygame.Color(name) for name in ("white", "green", "blue", "red")]
    assert tiles.solid[1:3].tolist() == [[0, 0, 0, 0, 1, 0], [0, 0, 0, 1, 0, 0]]
    assert tiles.obstacles[tiles.obstacle[1, 4]] == "mud"
    assert tiles.object("chest").properties == {"loot": "nothing"}
    game.go("vault.toml", (0, 0))
    game.step()
    ground = game.world.map.layer("Ground").tiles
    assert ground[1, 2] == ground[1, 1] != ground[1, 0]


def test_tilesets_may_be_reordered(patch):
    text = (patch.folder / "hall.tmx").read_text()
    sea = text[text.index('<tileset firstgid="3"') : text.index("<layer")]
    first = sea.replace('"3"', '"1"') + '<tileset firstgid="3"'
    patch.edit("hall.tmx", sea, "", '<tileset firstgid="1"', first)
    assert patch.load().world.map.layer("Ground").tiles[1, 2] == 2


def test_an_area_goes_by_its_name(patch):
    yard = '<object id="7" name="yard" x="0" y="16" width="16" height="16"/>'
    patch.edit("hall.tmx", '<object id="1"', yard + '<object id="1"')
    game = patch.load()
    hero, events = game.world.find("hero"), collect(game, EnteredArea, LeftArea)
    game.step()
    game.world.move_to(hero, 0, 16)
    game.step()
    assert events == [LeftArea(hero, "porch"), EnteredArea(hero, "yard")]


def test_units_keep_their_cells_on_a_resized_map_or_leave_a_new_wall(patch):
    patch.edit(
        "hall.tmx", 'width="6" height="4" tilewidth="16"', 'width="6" height="5" tilewidth="32"'
    )
    patch.edit(
        "hall.tmx", "1,1,1,1,1,3,", "1,1,1,2,2,3,", "1,1,1,1,1,1\n<", "1,1,1,1,2,1,1,1,1,1,1,1<"
    )
    patch.edit("hall.tmx", '">\n1,1,1,1,1,1,', '">\n1,2,2,1,1,1,')
    game = patch.load()
    hall = game.world
    assert hens(hall) == [(1, 2), (2, 3), (5, 2)]
    assert hall.get(3, Position) == Position(32, 32)
    assert (cell(hall, "hero"), cell(hall, "king")) == (
        (0, 0),
        (1, 1),
    )  # The hero holds the nearest.
    plays_on(game)


def test_new_default_flags_are_added(patch):
    game = patch.load(flags={"score": 5, "lives": 4, "hints": True, "keys": []})
    assert game.flags == {"score": 40, "lives": 4, "keys": [], "gift": patch.Keepsake("ring")}


@pytest.mark.parametrize("packed", [True, False])
def test_ints_become_floats_and_components_are_packed_and_unpacked(patch, packed):
    patch.stamina(packed=packed, hp=(float, 1.0))
    patch.declare("Wallet", packed, coins=(float, 0.0), limit=(int, 50), payee=(int, 0))
    game = patch.load()
    stamina, wallet = (game.world.get(2, kind) for kind in (patch.Stamina, patch.Wallet))
    assert repr([stamina.hp, stamina.most, wallet.coins]) == "[7.0, 10, 3.0]"
    assert stamina.temper is patch.Temper.CROSS
    plays_on(game)


def refused(patch, line, **options):
    with pytest.raises(DataError) as error:
        patch.load(**options)
    assert line in str(error.value)


@pytest.mark.parametrize("packed", [True, False])
def test_a_renamed_field_with_new_units(patch, packed):
    patch.stamina(packed=packed, hp=None, hearts=(int, 1))
    patch.edit("units.toml", "hp = 10", "hearts = 25", "hp = 2", "hearts = 2")
    refused(patch, 'save.rename("stamina.hp", ')

    def hearts(save):
        save.rename("stamina.hp", "hearts")
        for stamina in save.each("stamina"):
            stamina["hearts"] *= 2

    game = patch.load(hearts)
    units = map(game.world.find, ("hero", "king", "chick"))
    assert [game.world.get(unit, patch.Stamina).hearts for unit in units] == [14, 25, 4]
    game.save(patch.folder / "slot")
    assert patch.load(hearts).world.get(2, patch.Stamina).hearts == 14
    refused(patch, "later version")


def test_each_may_move_convert_and_fill_fields_and_the_untouched_still_follow(patch):
    patch.stamina(hp=None, hearts=(int, 14))
    patch.declare("Wallet", rank=(int,), coins=(list[int], field(default_factory=list)))
    patch.edit("units.toml", "hp = 10", "hearts = 25", "hp = 2", "hearts = 4")
    patch.edit("units.toml", "wallet = {}", "wallet.rank = 1")
    patch.edit("hall.toml", "wallet.coins = 3", "wallet = { coins = [3, 1], rank = 2 }")

    def rework(save):
        wallets, flags = save.each("wallet"), save.flags
        save.drop("wallet.limit")
        for stamina in save.each("stamina"):
            stamina["hearts"] = 2 * stamina.pop("hp")
        for wallet in wallets:
            wallet.update(coins=[wallet["coins"]], rank=wallet.pop("payee"))
        flags["reworked"] = True

    game = patch.load(rework)
    hero, king = game.world.find("hero"), game.world.find("king")
    assert [game.world.get(unit, patch.Stamina).hearts for unit in (hero, king)] == [14, 25]
    assert (game.world.get(hero, patch.Wallet), game.flags["reworked"]) == (
        patch.Wallet(2, [3, 1]),
        True,
    )


def test_a_component_that_shares_its_name_with_a_type_of_another_scene(patch):
    patch.edit("vault.toml", '"units.toml"', '["units.toml", "more.toml"]', '"hen"', '"wallet"')
    (patch.folder / "more.toml").write_text("[wallet]\nwallet = {}")
    patch.load(lambda save: None).save(patch.folder / "slot")
    patch.forget("Wallet")
    patch.edit("more.toml", "wallet = {}", "")
    patch.edit("units.toml", "wallet = {}", "")
    patch.edit("hall.toml", ", wallet.coins = 3", "")
    game = patch.load(lambda save: None, lambda save: save.drop("wallet"))
    game.go("vault.toml", (0, 0))
    game.step()
    assert game.world.get(game.world.find("stray"), Identity).type == "wallet"


def test_the_player_and_a_named_object_are_found_again_in_another_form(patch):
    patch.edit("hall.toml", 'name = "hero", at = [0, 0]', 'name = "heroine", at = [0, 1]')
    patch.edit("hall.tmx", 'id="3" name="guard"', 'id="9" name="guard"')
    hall = patch.load().world
    assert (hall.find("guard"), hall.find("heroine"), hall.get(2, patch.Stamina).hp) == (1, 2, 7)


def test_a_new_first_scene(patch):
    (patch.folder / "intro.toml").write_text('map.rows = ".."\nspawn = { controlled = {} }')
    patch.edit(
        "hall.toml", '{ type = "person", name = "hero"', '# { type = "person", name = "hero"'
    )
    refused(patch, 'save.begin_in("intro.toml")', scene="intro.toml")
    game = patch.load(lambda save: save.begin_in("intro.toml"), scene="intro.toml")
    assert (game.scene, game.world.find("hero")) == ("hall.toml", 2)
    plays_on(game)


@pytest.mark.parametrize("by_door", [True, False])
def test_a_place_that_play_has_made_a_way_to(patch, by_door):
    game = patch.load()
    if by_door:
        game.world.spawn(Door(patch.folder / "vault.toml", "stray"), at=(0, 0))
    else:
        game.go("vault.toml", "stray")
    game.save(patch.folder / "slot")
    patch.edit("vault.toml", '"stray"', '"waif"')
    refused(patch, 'save.rename("arrive:stray", ')
    game = patch.load(lambda save: save.rename("arrive:stray", "waif"))
    game.step()
    assert (game.scene, cell(game.world, "hero")) == ("vault.toml", (3, 0))


@pytest.mark.parametrize("by_door", [True, False])
def test_a_cell_that_play_has_made_a_way_to_is_off_the_new_map(patch, by_door):
    game = patch.load()
    if by_door:
        game.world.spawn(Door(patch.folder / "vault.toml", (3, 1)), at=(0, 0))
    else:
        game.go("vault.toml", (3, 1))
    game.save(patch.folder / "slot")
    patch.edit("vault.toml", '"....", ".#.."', '"...."')
    refused(patch, 'save.rename("arrive:3,1", ')
    game = patch.load(lambda save: save.rename("arrive:3,1", "stray"))
    game.step()
    assert (game.scene, cell(game.world, "hero")) == ("vault.toml", (3, 0))


def test_layers_that_play_has_hidden_moved_or_removed(patch):
    game = patch.load()
    game.world.map.layer("Things").visible = False
    game.world.map.layers.reverse()
    game.save(patch.folder / "slot")
    patch.edit("hall.tmx", '"Things"', '"Stuff"')
    refused(patch, 'save.rename("Things", ')
    patch.edit("hall.tmx", '"Stuff"', '"Things"')
    layers = patch.load().world.map.layers
    assert [(layer.name, layer.visible) for layer in layers] == [
        ("Things", False),
        ("Ground", True),
    ]
    game.world.map.layers.pop()
    game.save(patch.folder / "slot")
    assert [layer.name for layer in patch.load().world.map.layers] == ["Things"]


def test_a_removed_field_and_component(patch):
    patch.stamina(title=None)
    refused(patch, 'save.drop("stamina.title")')
    patch.stamina()
    patch.forget("Wallet")
    patch.edit("units.toml", "wallet = {}", "")
    patch.edit("hall.toml", ", wallet.coins = 3", "")
    refused(patch, 'save.drop("wallet")')
    patch.stamina(title=None)
    game = patch.load(lambda save: save.drop("wallet"), lambda save: save.drop("stamina.title"))
    assert game.world.get(2, patch.Stamina).hp == 7


def test_a_renamed_component_class_and_enum_member(patch):
    patch.forget("Stamina")
    patch.enum("CALM ANGRY")
    patch.stamina("Fettle")
    patch.edit("units.toml", "stamina", "fettle", "most = 10", "most = 11")
    refused(patch, 'save.rename("stamina", ')

    def fettle(save):
        save.rename("stamina", "fettle")
        save.rename("Temper.CROSS", "ANGRY")
        save.flags["score"] += len(save.flags["gift"]["name"])

    game = patch.load(fettle)
    assert game.world.get(2, patch.Fettle) == patch.Fettle(7, 11, "", patch.Temper.ANGRY)
    assert (game.flags["score"], game.flags["gift"]) == (44, patch.Keepsake("ring"))


def test_a_renamed_or_removed_type(patch):
    for name in ("hall.toml", "vault.toml"):
        patch.edit(name, '"hen"', '"duck"')
    patch.edit("units.toml", "[hen]", "[duck]")
    refused(patch, 'save.rename("hen", ')
    ducks = patch.load(lambda save: save.rename("hen", "duck")).world.query(Identity, GridCell)
    assert [at.col for _, (who, at) in ducks if who.type == "duck"] == [1, 2, 4]
    assert hens(patch.load(lambda save: save.drop("hen")).world) == []


def test_a_dropped_type_s_name_is_free_and_its_spawns_may_take_another(patch):
    patch.edit("units.toml", "[hen]", "[duck]", "[person]", "[hen]")
    patch.edit("hall.toml", '"hen"', '"duck"', '"person"', '"hen"')
    patch.edit("hall.tmx", '"person"', '"hen"')
    patch.edit("vault.toml", '"hen"', '"duck"')
    game = patch.load(lambda save: (save.drop("hen"), save.rename("person", "hen")))
    assert [who.name for _, (who,) in game.world.query(Identity) if who.type == "hen"] == [
        "guard",
        "hero",
        "king",
    ]
    game.go("vault.toml", (0, 0))
    game.step()
    assert game.world.get(game.world.find("stray"), Identity).type == "duck"


def test_a_new_named_spawn_is_not_taken_for_one_that_was_despawned(patch):
    patch.edit("hall.toml", 'name = "supper", at = [3, 3]', 'name = "rooster", at = [0, 3]')
    assert cell(patch.load().world, "rooster") == (0, 3)


def test_a_renamed_or_removed_scene(patch):
    (patch.folder / "below").mkdir()
    patch.rename("vault.toml", "below/crypt.toml")
    patch.rename("hall.toml", "foyer.toml")
    patch.edit("foyer.toml", "vault.toml", "below/crypt.toml")
    patch.edit("below/crypt.toml", "units.toml", "../units.toml")
    refused(patch, 'save.rename("hall.toml", "foyer.toml")', scene="foyer.toml")

    def foyer(save):
        save.rename("hall.toml", "foyer.toml")

    with pytest.raises(DataError, match=r'save\.rename\("vault\.toml", '):
        patch.load(foyer, scene="foyer.toml")
    for second, edited in [
        (lambda save: save.rename("vault.toml", "below/crypt.toml"), True),
        (lambda save: save.drop("vault.toml"), False),
    ]:
        game = patch.load(foyer, second, scene="foyer.toml")
        game.world.move_to(2, 80, 48)
        game.step(2)
        assert (game.scene, game.world.map.solid[1, 2]) == ("below/crypt.toml", edited)


def test_a_picture_a_layer_or_a_tileset_that_play_used_is_not_lost_in_silence(patch):
    patch.edit("hall.tmx", '"Ground"', '"Floor"', '"sea"', '"ocean"')
    patch.rename("crown.png", "tiara.png")
    migrations = []
    for old, new in ("Ground", "Floor"), ("sea", "ocean"), ("crown.png", "tiara.png"):
        with pytest.raises(DataError, match=rf'save\.rename\("{old}", '):
            patch.load(*migrations)
        migrations.append(lambda save, names=(old, new): save.rename(*names))
    game = patch.load(*migrations)
    assert color_at(game, 2, 1) == pygame.Color("white")
    assert game.world.get(game.world.find("king"), Sprite).sheet == str(patch.folder / "tiara.png")


def test_a_migration_that_fails_changes_nothing(patch):
    def clumsy(save):
        save.drop("wallet")
        save.each("stamina")[0]["mana"] += 1

    game = Game(patch.folder / "hall.toml", migrations=[clumsy])
    before = game.snapshot()
    with pytest.raises(DataError, match=r"slot: migration clumsy: KeyError\('mana'\)"):
        game.load(patch.folder / "slot")
    assert game.snapshot() == before


def test_one_load_lists_every_rename_once(patch):
    patch.stamina(hp=None, most=None, hearts=(int, 1), full=(int, 1))
    patch.forget("Wallet")
    patch.edit("units.toml", "hp", "hearts", "most", "full", "wallet = {}", "", "[hen]", "[duck]")
    patch.edit("hall.toml", ", wallet.coins = 3", "", '"hen"', '"duck"')
    patch.edit("vault.toml", '"hen"', '"duck"')
    patch.edit("hall.tmx", '"Ground"', '"Floor"')
    patch.rename("crown.png", "tiara.png")
    game = Game(patch.folder / "hall.toml")
    before = game.digest()
    with pytest.raises(DataError) as error:
        game.load(patch.folder / "slot")
    named = [fault.split('save.drop("')[1].removesuffix('").') for fault in error.value.faults]
    assert sorted(named) == ["Ground", "crown.png", "hen", "stamina.hp", "stamina.most", "wallet"]
    assert game.digest() == before
