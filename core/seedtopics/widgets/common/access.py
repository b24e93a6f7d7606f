"""Setting the analyst's password, and signing out."""

import streamlit as st

from seedtopics.errors import SeedtopicsError
from seedtopics.server.signing_in import SIGN_OUT
from seedtopics.widgets.common.layout import showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.password import SHORTEST, set_password, stored_password

# Streamlit meets a refusal with "Connection error", and tries for ever. Loading the page again gives the sign-in form.
_RELOAD_WHEN_REFUSED = """<script>
window.signInWatch ??= setInterval(async () => {
  if (document.querySelector("[data-test-connection-state=CONNECTED]")) return;
  const response = await fetch(location.pathname, { method: "HEAD", cache: "no-store" }).catch(() => null);
  if (response?.status === 401) location.reload();
}, 1000);
</script>"""


def has_password() -> bool:
    return stored_password(workspace().home) is not None


def password_form() -> None:
    """Draw the form for the first password. Changing it takes the command, and so a login on this machine."""
    with st.form("password", border=False, width=460):
        typed, again = (
            st.text_input(label, type="password", autocomplete="new-password")
            for label in (f"New password, of {SHORTEST} characters or more", "The same again")
        )
        if st.form_submit_button("Set the password", type="primary"):
            with showing_errors():
                if has_password():
                    raise SeedtopicsError("A password has just been set elsewhere; refresh this page, and sign in.")
                set_password(workspace().home, typed, again)
                st.html("<script>location.reload()</script>", unsafe_allow_javascript=True)
    st.caption(
        "The app will then ask for it, on this machine too. The command `seedtopics password` sets or changes it."
    )


def sign_out_link() -> None:
    """Draw the link, and take this tab to the sign-in page once it is signed out elsewhere, or a password is set."""
    link = f'<a class="sign-out" href="{SIGN_OUT}" target="_self">Sign out</a>' if has_password() else ""
    st.sidebar.html(link + _RELOAD_WHEN_REFUSED, unsafe_allow_javascript=True)
