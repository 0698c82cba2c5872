for (const section of document.querySelectorAll(".mistakes")) {
  const chosen = (name) => section.querySelector(`[name=${name}]`)?.value ?? "";
  const filter = () => {
    const [group, outcome] = [chosen("group"), chosen("outcome")];
    const words = chosen("words").toLowerCase();
    let shown = 0;
    for (const row of section.querySelectorAll("li")) {
      const fits =
        (!group || row.dataset.groups.split(" ").includes(group)) &&
        (!outcome || row.dataset.outcome === outcome) &&
        row.querySelector(".text").textContent.toLowerCase().includes(words);
      row.hidden = !fits;
      shown += fits;
    }
    section.querySelector("output").textContent = `${shown} shown`;
  };
  section.addEventListener("input", filter);
  addEventListener("pageshow", filter); // a browser restores the controls on a reload
}

for (const link of document.querySelectorAll(".summary a")) {
  link.addEventListener("click", () => (document.querySelector(link.hash).open = true));
}
