"""The demo company: a generated retailer, its bundle and its users. No other code knows its words."""

SOURCE = "demo"

BUSINESS_USER = "business_user"
DATA_OWNER = "data_owner"
LEAD = "lead"
USERS = (BUSINESS_USER, DATA_OWNER, LEAD)
