"""What happens before Streamlit sees a request."""
