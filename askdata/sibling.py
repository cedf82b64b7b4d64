"""A further web process of `askdata serve --processes N`, on the socket that the first one opened."""

import sys

from askdata import cli
from askdata.children import exit_with_parent

exit_with_parent()
cli.run(["serve", "--web-only", "--inherited-socket", sys.argv[1]])
