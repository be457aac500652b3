"""Draws the ratios against peers as bars on a logarithmic scale, in SVG."""

from html import escape
from math import log10

PEERS = ("SPMF", "AFEM", "Quix")
LEFT, DECADE, LINE = 460, 140, 24


def chart(rows):
    rows = [row for peer in PEERS for row in rows if peer in row.what]
    bottom = LINE * (len(rows) + 1)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + 3 * DECADE + 60}" '
        f'height="{bottom + 2 * LINE}" font-family="sans-serif" font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        _text(LEFT, bottom + 1.5 * LINE, "times as fast as the peer; a tick marks the target"),
    ]
    for power in range(-1, 3):
        x = _x(10**power)
        parts.append(f'<path d="M{x} {LINE / 2}V{bottom}" stroke="#ddd"/>')
        parts.append(_text(x, bottom + LINE * 0.6, f"{10**power:g}x", "middle"))
    for line, row in enumerate(rows, 1):
        y, end = LINE * line, _x(row.value)
        subject = row.detail.partition(":")[0]
        parts += [
            _text(LEFT - 8, y + 4, f"{row.what.replace('`', '')}: {subject}", "end"),
            f'<path d="M{_x(1)} {y}H{end}" stroke="#3569b0" stroke-width="14"/>',
            f'<path d="M{_x(row.floor)} {y - 10}v20" stroke="#d9730d" stroke-width="2"/>',
            _text(max(end, _x(row.floor)) + 6, y + 4, f"{row.value:.3g}x"),
        ]
    return "\n".join([*parts, "</svg>\n"])


def _x(ratio):
    return round(LEFT + DECADE * (1 + min(2, max(-1, log10(ratio)))))


def _text(x, y, words, anchor="start"):
    return f'<text x="{x}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'
