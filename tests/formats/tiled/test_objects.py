from ecs_tiles.formats.map_data import FLIP_X, Text


def objects(folder, body, **options):
    return folder.tmx(f"<objectgroup>{body}</objectgroup>", **options).layers[0].objects


def test_every_shape_reads_the_same_from_both_formats(folder):
    points = [{"x": 0, "y": 0}, {"x": 1.5, "y": -2}]
    xml = objects(
        folder,
        """<object id="1" name="a" type="old" x="1" y="2" width="3" height="4" rotation="90"/>
           <object class="new" visible="0"><ellipse/></object>
           <object opacity="0.5"><capsule/></object>
           <object><point/></object>
           <object><polygon points="0,0 1.5,-2"/></object>
           <object><polyline points="0,0  1.5,-2"/></object>
           <object><text bold="1" kerning="0" color="#ff0000" halign="right"> Hi</text></object>""",
    )
    text = {"text": " Hi", "bold": True, "kerning": False, "color": "#ff0000", "halign": "right"}
    listed = [
        {"id": 1, "name": "a", "type": "old", "x": 1, "y": 2, "width": 3, "height": 4}
        | {"rotation": 90},
        {"class": "new", "visible": False, "ellipse": True},
        {"opacity": 0.5, "capsule": True},
        {"point": True},
        {"polygon": points},
        {"polyline": points},
        {"text": text},
    ]
    assert xml == folder.tmj({"type": "objectgroup", "objects": listed}).layers[0].objects
    shapes = ["rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "text"]
    assert [item.shape for item in xml] == shapes
    assert [item.class_name for item in xml[:2]] == ["old", "new"]
    assert xml[4].points == ((0, 0), (1.5, -2))
    assert xml[6].text == Text(
        text=" Hi", color=(255, 0, 0, 255), styles=frozenset({"bold"}), align=("right", "top")
    )


def test_properties_of_every_type(folder):
    (xml,) = objects(
        folder,
        """<object name="own"><properties>
          <property name="name" value=" other "/>
          <property name="lines">a\nb</property>
          <property name="count" type="int" value="2.0"/>
          <property name="share" type="float" value="0.5"/>
          <property name="on" type="bool" value="false"/>
          <property name="paint" type="color" value="#80010203"/>
          <property name="unset" type="color" value=""/>
          <property name="sound" type="file" value="sfx\\hit.ogg"/>
          <property name="target" type="object" value="7"/>
          <property name="nobody" type="object" value="0"/>
          <property name="blank" type="class" propertytype="Body"/>
          <property name="body" type="class"><properties>
            <property name="blocks" type="bool" value="true"/></properties></property>
          <property name="loot" type="list">
            <item value="gold"/><item type="list"><item type="int" value="3"/></item></property>
        </properties></object>""",
    )
    loot = [{"value": "gold"}, {"type": "list", "value": [{"type": "int", "value": 3}]}]
    table = {  # Type, value in JSON, value in Python.
        "name": ("string", " other ", " other "),
        "lines": ("string", "a\nb", "a\nb"),
        "count": ("int", 2, 2),
        "share": ("float", 0.5, 0.5),
        "on": ("bool", False, False),
        "paint": ("color", "#80010203", (1, 2, 3, 128)),
        "unset": ("color", "", None),
        "sound": ("file", "sfx/hit.ogg", folder.path / "sfx" / "hit.ogg"),
        "target": ("object", 7, 7),
        "nobody": ("object", 0, None),
        "blank": ("class", {}, {}),
        "body": ("class", {"blocks": True}, {"blocks": True}),
        "loot": ("list", loot, ["gold", [3]]),
    }
    listed = [{"name": name, "type": row[0], "value": row[1]} for name, row in table.items()]
    expected = {name: row[2] for name, row in table.items()}
    assert xml.properties == folder.tmj(properties=listed).properties == expected
    assert xml.name == "own"


def test_a_tile_object_takes_class_size_and_properties_from_its_tile(folder):
    plain, changed = objects(
        folder,
        """<object gid="1"/>
           <object gid="1" type="oak" width="5" height="6">
             <properties><property name="AGE" value="old"/></properties></object>""",
        tiles="""<tile id="0" type="tree"><properties>
          <property name="age" value="young"/><property name="leaf" value="green"/>
        </properties></tile>""",
    )
    assert (plain.shape, plain.class_name, plain.width, plain.height) == ("tile", "tree", 16, 16)
    assert (changed.class_name, changed.width) == ("oak", 5)
    assert changed.properties == {"AGE": "old", "leaf": "green"}


def test_an_instance_wins_over_its_template_field_by_field(folder):
    folder.write("a.tsj", {"tilewidth": 16, "tileheight": 16, "image": "land.png"})
    stats = {"name": "stats", "type": "class", "value": {"hp": 1, "speed": 2}}
    chest = {"name": "box", "type": "chest", "gid": FLIP_X | 3, "width": 8, "height": 9}
    folder.write(
        "kinds/chest.tj",
        {
            "tileset": {"firstgid": 1, "source": "../a.tsj"},
            "object": chest | {"properties": [stats]},
        },
    )
    same, other = objects(
        folder,
        """<object id="1" template="kinds/chest.tj" x="4"/>
           <object id="2" template="kinds/chest.tj" gid="21" width="30" height="40"><properties>
             <property name="stats" type="class"><properties>
               <property name="hp" type="int" value="5"/></properties></property>
           </properties></object>""",
        tilesets='<tileset firstgid="20" source="a.tsj"/>',
    )
    assert (same.name, same.class_name, same.x, same.width) == ("box", "chest", 4, 8)
    assert (same.gid, other.gid, other.name, other.width) == (FLIP_X | 22, 21, "box", 30)
    assert same.properties == {"stats": {"hp": 1, "speed": 2}}
    assert other.properties == {"stats": {"hp": 5}}


def test_a_template_brings_a_tileset_that_the_map_lacks(folder):
    folder.write("b.tsj", {"name": "b", "tilewidth": 32, "tileheight": 32, "image": "land.png"})
    folder.write(
        "big.tx", '<template><tileset firstgid="1" source="b.tsj"/><object gid="2"/></template>'
    )
    data = folder.tmj({"type": "objectgroup", "objects": [{"template": "big.tx"}]})
    tileset, tile_id = data.locate(data.layers[0].objects[0].gid)
    assert (tileset.name, tile_id) == ("b", 1)
