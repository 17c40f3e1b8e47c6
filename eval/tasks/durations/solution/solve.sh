#!/bin/bash
cat >durations.py <<'END'
import re

SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}


def parse(text):
    text = text.lower()
    if not re.fullmatch(r"\s*(\d+[dhms]\s*)+", text):
        raise ValueError(f"not a duration: {text!r}")
    return sum(int(number) * SECONDS[unit] for number, unit in re.findall(r"(\d+)([dhms])", text))
END
