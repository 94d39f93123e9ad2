// Streamlit ignores a button's shortcut while any input has the focus, as a switch or a list has just after use.

function answer(event) {
    const idle = "input[type=checkbox], input[type=radio], input[role=combobox][aria-expanded=false]";
    if (event.ctrlKey || event.metaKey || event.altKey || !event.target.matches(idle)) return;
    const hint = [...document.querySelectorAll(".stButton button:enabled kbd")].find(
        (each) => each.textContent.toLowerCase() === event.key.toLowerCase(),
    );
    if (!hint) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    event.target.blur();
    hint.closest("button").click();
}

export default () => {
    document.addEventListener("keydown", answer, true);
    return () => document.removeEventListener("keydown", answer, true);
};
