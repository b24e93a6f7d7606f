"""What is served beside Streamlit: the gate in front of it, the sign-in page and the survey."""
