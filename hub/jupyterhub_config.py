"""JupyterHub for a class on one Linux server. Add your own logins: see docs/teaching.md."""

import os
import sys
from pathlib import Path

c = get_config()  # noqa: F821

c.JupyterHub.ip = "127.0.0.1"  # put an HTTPS proxy in front, or give the hub a certificate
c.Spawner.cmd = ["bash", str(Path(__file__).resolve().with_name("start"))]
c.Spawner.environment = {"PATH": f"{Path(sys.executable).parent}:{os.defpath}"}
c.Spawner.default_url = "/lab/tree/course/00-start-here.ipynb"
c.Spawner.http_timeout = 180  # a whole class may arrive in the same minute
