"""The stand-in as a program, which starts from `MAYA_APP_DIR` and answers each line of Python with a line of JSON."""

import json
import sys

sys.path.append(sys.argv[1])
import maya_standin as standin
from maya import cmds

standin.reset(standin.PRESETS[sys.argv[2]])
standin.start_up()
scope = {"standin": standin, "cmds": cmds, "sys": sys, "sacbe_maya": lambda: __import__("sacbe_maya")}
for line in sys.stdin:
    standin.idle()
    standin.idle()
    print(json.dumps(eval(json.loads(line), scope)), flush=True)
