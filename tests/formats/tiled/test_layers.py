import base64
import gzip
import struct
import zlib

import pytest
import zstandard

from ecs_tiles.formats.map_data import FLIP_DIAGONAL, FLIP_X, Depth

ROWS = [[1, 0, 8], [FLIP_X | 2, FLIP_DIAGONAL | 3, 4]]
GIDS = ROWS[0] + ROWS[1]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
CSV = '<data encoding="csv">1,0,0,0,0,0</data>'


@pytest.mark.parametrize("compression", PACKERS)
def test_base64_in_both_formats(folder, compression):
    text = base64.b64encode(PACKERS[compression](struct.pack("<6I", *GIDS))).decode()
    xml = folder.tmx(
        f'<layer><data encoding="base64" compression="{compression}">\n {text}\n</data></layer>'
    )
    json = folder.tmj(
        {"type": "tilelayer", "encoding": "base64", "compression": compression, "data": text}
    )
    assert xml.layers[0].tiles.tolist() == json.layers[0].tiles.tolist() == ROWS


def test_csv_elements_and_lists(folder):
    csv = ",\r\n ".join(map(str, GIDS))
    elements = "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS)
    layers = [
        *folder.tmx(f'<layer><data encoding="csv">{csv}</data></layer>').layers,
        *folder.tmx(f"<layer><data>{elements}</data></layer>").layers,
        *folder.tmj({"type": "tilelayer", "data": GIDS}).layers,
        *folder.tmj({"type": "tilelayer", "data": [float(gid) for gid in GIDS]}).layers,
    ]
    assert [layer.tiles.tolist() for layer in layers] == [ROWS] * 4
    assert all(layer.tiles.flags.writeable for layer in layers)


def test_groups_keep_file_order_and_hand_down_their_settings(folder):
    first, inner, last = folder.tmx(f"""
        <group name="Outer" offsetx="2.5" opacity="0.5" tintcolor="#ff8000" parallaxx="0.5"
               mode="add">
          <properties><property name="Depth" value="Sorted"/></properties>
          <layer name="first">{CSV}</layer>
          <group name="Inner" visible="0" offsetx="1" offsety="-3">
            <objectgroup name="inner" opacity="0.5" tintcolor="#80ff80ff" parallaxx="3"/>
          </group>
          <imagelayer name="last" mode="multiply">
            <properties><property name="depth" value="above"/></properties>
          </imagelayer>
        </group>""").layers
    assert [first.name, inner.name, last.name] == ["first", "inner", "last"]
    assert (inner.groups, inner.visible, inner.opacity) == (("Outer", "Inner"), False, 0.25)
    assert (inner.offset, inner.parallax, inner.tint) == ((3.5, -3), (1.5, 1), (255, 64, 0, 128))
    assert [first.depth, inner.depth, last.depth] == [Depth.SORTED, Depth.SORTED, Depth.ABOVE]
    assert (first.blend, last.blend, last.picture) == ("normal", "multiply", None)


def test_an_infinite_map_is_shifted_to_start_at_zero(folder):
    data = folder.tmx(
        """<layer><data encoding="csv">
             <chunk x="-2" y="-1" width="2" height="1">1,2</chunk>
             <chunk x="0" y="1" width="1" height="1">3</chunk>
           </data></layer>
           <layer name="empty" width="3" height="2"><data encoding="csv"/></layer>
           <objectgroup><object x="-32" y="0"/></objectgroup>
           <imagelayer offsetx="1" repeatx="1"><image source="land.png"/></imagelayer>""",
        infinite=1,
        parallaxoriginx=4,
    )
    tiles, empty, objects, image = data.layers
    assert (data.origin, data.width, data.height) == ((-2, -1), 3, 3)
    assert tiles.tiles.tolist() == [[1, 2, 0], [0, 0, 0], [0, 0, 3]]
    assert empty.tiles.tolist() == [[0] * 3] * 3
    assert (objects.objects[0].x, objects.objects[0].y) == (0, 16)
    assert (tiles.offset, image.offset, data.parallax_origin) == ((0, 0), (33, 16), (36, 16))
    assert (image.repeat, image.picture.size) == ((True, False), (64, 32))


def test_old_layers_placed_by_x_and_y(folder):
    data = folder.tmx("""
        <layer name="A" x="2" y="1" width="2" height="1"><data encoding="csv">5,6</data></layer>
        <imagelayer x="7" y="9"/>""")
    assert data.layers[0].tiles.tolist() == [[0, 0, 0], [0, 0, 5]]
    assert data.layers[1].offset == (7, 9)
    assert 'layer "A": its tiles outside the map' in data.warnings[0]


def test_a_depth_that_means_nothing_is_reported(folder):
    data = folder.tmj({"type": "objectgroup", "properties": {"depth": "sortd"}})
    assert data.layers[0].depth is Depth.BELOW
    assert 'Did you mean "sorted"?' in data.warnings[0]


def test_the_maps_own_settings(folder):
    data = folder.tmx(renderorder="left-up", backgroundcolor="#80102030", tilewidth=" 24.0 ")
    assert (data.render_order, data.background) == ("left-up", (16, 32, 48, 128))
    assert data.tile_size == (24, 16)
