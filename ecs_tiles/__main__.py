import sys

from ecs_tiles.app.cli import main

sys.exit(main())
