"""The names that an SPMF file gives its items."""

import re
from collections import Counter


def item_names(text: str) -> dict[str, str]:
    """From `@ITEM=7=name`. Items that share a name keep their numbers too, to stay apart."""
    lines = re.findall(r"@ITEM=([^=\n]+)=(.*)", text)
    names = {item.strip(): name.strip() or item.strip() for item, name in lines}
    uses = Counter(names.values())
    return {item: name if uses[name] == 1 else f"{name} ({item})" for item, name in names.items()}
