"""The app's entry. It only navigates."""

import streamlit as st
from starlette.middleware import Middleware

from pages.ui import internals
from pages.ui.navigation import navigate
from pages.ui.server.announcing import announce
from pages.ui.server.middleware import Gate


def main() -> None:
    navigate()


# With a callable, a deep link to a cold server cannot skip the access check for a file in pages/.
app = st.App(main, middleware=[Middleware(Gate)], lifespan=announce)

if __name__ == "__main__" and internals.is_app_test():  # AppTest runs this as a script
    main()
