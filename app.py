"""The app's entry. It only navigates."""

import streamlit as st

from pages.ui.navigation import navigate


def main() -> None:
    navigate()


# With a callable, a deep link to a cold server cannot skip this file for one in pages/.
app = st.App(main)

if __name__ == "__main__" and st.runtime.exists():  # AppTest runs this file as a script
    main()
