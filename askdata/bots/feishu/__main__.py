"""`askdata connect_feishu`, as a child of `askdata serve`."""

import sys

from askdata import cli
from askdata.children import exit_with_parent

exit_with_parent()
cli.run(["connect_feishu", "--", *sys.argv[1:]])
