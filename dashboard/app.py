"""The dashboard as a server: `streamlit run dashboard/app.py` and `lsprof dashboard` both start this."""

import streamlit as st
from starlette.middleware import Middleware

from lsprof.dashboard.basemap import ROUTES
from lsprof.dashboard.origins import HostFromOrigin
from lsprof.dashboard.shell import show_page, warm_up
from lsprof.dashboard.visitors import MIDDLEWARE

app = st.App(show_page, routes=ROUTES, middleware=[Middleware(HostFromOrigin), *MIDDLEWARE], lifespan=warm_up)
