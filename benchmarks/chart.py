"""Draw the whole games' times as an SVG bar chart."""

COLORS = {"ecs-tiles": "#e8833a", "tuned": "#6f86a8", "usual": "#a9b2bf", "Mesa": "#a9b2bf"}
LABELS = {"tuned": "hand-tuned numpy and numba", "usual": "esper, pymunk and pyscroll"}
TITLES = {
    "survivors": "Survivors: 8,000 foes and 500 bolts",
    "battle": "Battle: two armies of 2,000",
    "ecology, 10,000 animals": "Ecology: 10,000 animals",
}
LEFT, LONGEST, ROW = 210, 420, 22


def chart(results):
    """`results` are those of the topic "games". Each game has its own scale."""
    parts, y = [], 8
    for game, title in TITLES.items():
        rows = [row for row in results if row.name == game]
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
