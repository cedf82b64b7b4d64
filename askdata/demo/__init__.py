"""The demo company: a generated retailer, its bundle and its users. No other code knows its words."""

SOURCE = "demo"

# Prefixed, so that the demo never hands its rights or its sign-in link to a real account.
BUSINESS_USER = "demo_business_user"
DATA_OWNER = "demo_data_owner"
LEAD = "demo_lead"
USERS = (BUSINESS_USER, DATA_OWNER, LEAD)

# The groups to which bundle.yaml grants access, and the region of the business user.
REGION_SALES = "demo_region_sales"
HEAD_OFFICE = "demo_head_office"
REGION = "华东"
