"""Lines of notes with made-up credentials, built from templates so that none is committed.

In a template, the secret stands between « and ». `<a32>` is 32 random characters of the alphabet `a`, `<a20-40>` has a
random length, `<one|two>` is a choice, and `<uuid>` and the like are built by `built`. `\\n` is a line break, and the
single guillemets are angle brackets.
"""

import base64
import csv
import json
import re
import string
import uuid
from dataclasses import dataclass
from pathlib import Path
from random import Random

LETTERS_AND_DIGITS = string.ascii_letters + string.digits
ALPHABETS = {
    "a": LETTERS_AND_DIGITS,
    "b": f"{LETTERS_AND_DIGITS}+/",
    "d": string.digits,
    "h": string.hexdigits[:16],
    "l": string.ascii_lowercase + string.digits,
    "p": f"{LETTERS_AND_DIGITS}!@#%^&*",
    "u": f"{LETTERS_AND_DIGITS}-_",
    "w": f"{LETTERS_AND_DIGITS}_",
    "z": string.ascii_lowercase,
    "L": string.ascii_letters,
    "U": string.ascii_uppercase + string.digits,
}
WORDS = (
    "acorn",
    "bison",
    "cobalt",
    "dynamo",
    "fjord",
    "glacier",
    "heron",
    "lotus",
    "meadow",
    "otter",
    "sierra",
    "willow",
)
CHOSEN_PASSWORDS = ("<Word>20<d2>!", "<Word>@<d4>", "<Word>#<Word><d1>", "<Word><Word><d2>", "<word>.<Word><d3>$")


@dataclass(frozen=True)
class Line:
    text: str
    secret: str | None


def web_token(random: Random) -> str:
    parts = ({"alg": "HS256", "typ": "JWT"}, {"sub": expand("<uuid>", random)})
    encoded = (base64.urlsafe_b64encode(json.dumps(part, separators=(",", ":")).encode()) for part in parts)
    return ".".join([*(part.decode().rstrip("=") for part in encoded), expand("<u43>", random)])


def built(name: str, random: Random) -> str:
    match name:
        case "bar":
            return "|"
        case "basic":
            return base64.b64encode(expand("<word>:<a14>", random).encode()).decode()
        case "human":
            return expand(random.choice(CHOSEN_PASSWORDS), random)
        case "jwt":
            return web_token(random)
        case "uuid":
            return str(uuid.UUID(bytes=random.randbytes(16), version=4))
        case "word":
            return random.choice(WORDS)
        case "Word":
            return random.choice(WORDS).capitalize()
    if "|" in name:
        return random.choice(name.split("|"))
    lengths = [int(length) for length in name[1:].split("-")]
    return "".join(random.choices(ALPHABETS[name[0]], k=random.randint(lengths[0], lengths[-1])))


def expand(template: str, random: Random) -> str:
    return re.sub(r"<([\w|-]+)>", lambda slot: built(slot[1], random), template)


def read(path: Path, seeds: int) -> list[Line]:
    """Each template of the file, once for each seed."""
    with path.open(newline="", encoding="utf-8") as file:
        templates = [row["template"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]
    lines = []
    for random in map(Random, range(seeds)):
        for template in templates:
            text = expand(template, random).replace("\\n", "\n").replace("\u2039", "<").replace("\u203a", ">")
            pieces = re.split("[«»]", text)
            lines.append(Line("".join(pieces), pieces[1] if len(pieces) == 3 else None))
    return lines
