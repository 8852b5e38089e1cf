import base64

from ecs_tiles.formats.map_data import Picture


def test_columns_come_from_the_real_picture(folder):
    folder.write(
        "sets/land.tsx",
        """<tileset tilewidth="14" tileheight="13" margin="1" spacing="2" columns="9"
                    objectalignment="top" tilerendersize="grid" fillmode="preserve-aspect-fit">
             <tileoffset x="-2" y="3"/>
             <image source="..\\LAND.png" width="999" height="999" trans="ff00ff"/>
           </tileset>""",
    )
    (tileset,) = folder.tmj(tilesets=[{"firstgid": 5, "source": "sets/land.tsx"}]).tilesets
    assert (tileset.first_gid, tileset.columns, tileset.count) == (5, 4, 8)
    assert tileset.picture == Picture(folder.path / "land.png", (64, 32), (255, 0, 255))
    assert (tileset.offset, tileset.alignment) == ((-2, 3), (0.5, 0))
    assert tileset.fit_to_grid and tileset.keep_aspect


def test_a_collection_with_gaps_and_sub_rectangles(folder):
    tiles = [
        {"id": 0, "image": "land.png"},
        {"id": 7, "image": "land.png", "x": 8, "y": 4, "width": 20, "height": 99},
    ]
    folder.write("props.tsj", {"type": "tileset", "tiles": tiles})
    data = folder.tmx(tilesets='<tileset firstgid="1" source="props.tsj"/>')
    (tileset,) = data.tilesets
    assert (tileset.size_of(0), tileset.tiles[7].rect) == ((64, 32), (8, 4, 20, 28))
    assert (data.locate(8), data.locate(2)) == ((tileset, 7), None)


def test_an_embedded_picture(folder):
    content = (folder.path / "land.png").read_bytes()
    data = folder.tmx(
        tilesets=f"""<tileset firstgid="1" tilewidth="32" tileheight="32"><image format="png">
          <data encoding="base64">{base64.b64encode(content).decode()}</data></image></tileset>"""
    )
    assert (data.tilesets[0].picture.source, data.tilesets[0].count) == (content, 2)


def test_animation_and_collision_shapes(folder):
    tile = folder.tmx(
        tiles="""<tile id="1" class="torch">
          <objectgroup><object x="2" y="3" width="4" height="5"><ellipse/></object></objectgroup>
          <animation><frame tileid="2" duration="100"/><frame tileid="3" duration="50"/></animation>
        </tile>"""
    ).tile(2)
    assert (tile.class_name, tile.animation) == ("torch", ((2, 100), (3, 50)))
    assert [(s.shape, s.x, s.y, s.width, s.height) for s in tile.shapes] == [
        ("ellipse", 2, 3, 4, 5)
    ]


def test_an_animation_stops_on_a_frame_without_duration_and_skips_missing_tiles(folder):
    frames = [{"tileid": tile, "duration": ms} for tile, ms in [(99, 5), (1, 0), (2, 5)]]
    data = folder.tmj(tileset={"tiles": [{"id": 0, "animation": frames}]})
    assert data.tile(1).animation == ((1, 10**9),)
    assert "tile 0: its animation names tiles" in data.warnings[0]


def test_old_json_keeps_tiles_and_their_properties_in_tables(folder):
    data = folder.tmj(
        tileset={
            "tiles": {"2": {"type": "rock"}},
            "tileproperties": {"2": {"hard": "3"}, "4": {"wet": True}},
            "tilepropertytypes": {"2": {"hard": "int"}},
        }
    )
    assert (data.tile(3).class_name, data.tile(3).properties) == ("rock", {"hard": 3})
    assert data.tile(5).properties == {"wet": True}
