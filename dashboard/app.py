"""The dashboard as a server: `streamlit run dashboard/app.py` and `lsprof dashboard` both start this."""

import streamlit as st

from lsprof.dashboard.basemap import ROUTES
from lsprof.dashboard.shell import show_page, warm_up
from lsprof.dashboard.visitors import MIDDLEWARE

app = st.App(show_page, routes=ROUTES, middleware=MIDDLEWARE, lifespan=warm_up)
