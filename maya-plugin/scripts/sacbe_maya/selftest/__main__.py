"""`mayapy -m sacbe_maya.selftest [REPORT]`. Exits with 1 if a check failed, and with 2 if none could be run."""

import argparse
import sys
from pathlib import Path

from sacbe import Error

from .run import REPORT_NAME, Run

if __name__ == "__main__":
    parser = argparse.ArgumentParser("mayapy -m sacbe_maya.selftest", description="Checks what Sacbe assumes of Maya.")
    parser.add_argument("report", nargs="?", type=Path, default=Path(REPORT_NAME), help="the file to write")
    try:
        run = Run(sys.executable, parser.parse_args().report.absolute())
        run.wait()
    except Error as refusal:
        parser.exit(2, f"{refusal}\n")
    sys.stdout.buffer.write(f"{run.summary}\n".encode(sys.stdout.encoding, "replace"))
    sys.exit(0 if run.has_passed else 1)
