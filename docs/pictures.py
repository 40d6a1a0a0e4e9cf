"""Remakes the README's table and plot from the program itself. Run as: make pictures"""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def bayesdraw(line):
    command = [sys.executable, "-m", "bayesdraw", *line.split()]
    return subprocess.check_output(command, cwd=ROOT, env=os.environ | {"COLUMNS": "80"}, encoding="utf-8")


CALL = "run urn.yaml --observe green,red"
table = re.search(r"(?s)Draw 2.*? Total[^\n]*\n", bayesdraw(CALL))[0]
readme = ROOT / "README.md"
text = re.sub(
    rf"(?s)(?<=\$ bayesdraw {CALL}\n).*?(?=```)", lambda _: f"...\n{table}", readme.read_text("utf-8"), count=1
)
readme.write_text(text, "utf-8")
bayesdraw("run urn.yaml --draws 200 --seed 3 --plot docs/urn.png")
