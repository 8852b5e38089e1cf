"""Draw the whole frames' times as an SVG bar chart."""

COLORS = {"ecs-tiles": "#e8833a", "tuned": "#6f86a8", "usual": "#a9b2bf"}
LABELS = {"tuned": "hand-tuned numpy and pygame", "usual": "esper, pytmx and pyscroll"}
TITLES = {
    "village": "Village: 200 units",
    "horde": "Horde: 10,000 units in view",
    "realm": "Realm: 100,000 units on 1024x1024 tiles",
}
LEFT, LONGEST, ROW = 210, 420, 22


def chart(results):
    """`results` are those of the topic "frames". Each scene has its own scale."""
    parts, y = [], 8
    for scene, title in TITLES.items():
        rows = [row for row in results if row.name == scene and row.peer_name in LABELS]
        times = {"ecs-tiles": max(row.ours for row in rows)}
        times |= {row.peer_name: row.peer for row in reversed(rows)}
        parts.append(f'<text x="12" y="{y + 18}" font-weight="bold">{title}</text>')
        y += ROW + 4
        for name, seconds in times.items():
            width = LONGEST * seconds / max(times.values())
            label = LABELS.get(name, name)
            parts += [
                f'<text x="{LEFT - 8}" y="{y + 13}" text-anchor="end">{label}</text>',
                f'<rect x="{LEFT}" y="{y}" width="{width:.1f}" height="17" fill="{COLORS[name]}"/>',
                f'<text x="{LEFT + width + 6:.1f}" y="{y + 13}">{seconds * 1000:.3g} ms</text>',
            ]
            y += ROW
        y += 8
    size = f'width="{LEFT + LONGEST + 70}" height="{y}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])
