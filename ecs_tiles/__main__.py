import sys

from ecs_tiles.tools.cli import main

sys.exit(main())
