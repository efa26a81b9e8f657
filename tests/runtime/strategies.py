from hypothesis import strategies as st

JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.sampled_from([10**400, "kind", "event", "cron", "{{", "../x", "* * * * *"])
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=6),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["b", "kind", "identifier", ""]), inner, max_size=3)
    ),
    max_leaves=5,
)
