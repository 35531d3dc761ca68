// Light or dark: this screen's own choice if it has made one, else the device's.
{
  const deviceIsDark = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    document.documentElement.dataset.theme =
      localStorage.getItem("theme") ?? (deviceIsDark.matches ? "dark" : "light");
  };
  deviceIsDark.addEventListener("change", apply);
  apply();
}
