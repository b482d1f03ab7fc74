// Adds buttons that step through a deck's cards. shows[i] makes the picture of card i live.
function stepThrough(selector, shows) {
  for (const deck of document.querySelectorAll(selector + ":not([data-stepping])")) {
    deck.dataset.stepping = "true";
    const cards = [...deck.querySelectorAll("details")];
    let current = cards.findIndex((card) => card.open);
    const position = document.createElement("span");
    const buttons = [["← Back", -1], ["Next →", 1]].map(([label, by]) => {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: label });
      button.style.cssText = "font:inherit;color:inherit;background:none;border:1px solid #8888;border-radius:4px;margin-right:6px;padding:1px 8px;cursor:pointer";
      button.onclick = () => {
        const next = current + by;
        cards.forEach((card, i) => (card.open = i === next));
        reach(next);
      };
      return button;
    });
    const reach = (i) => {
      current = i;
      position.textContent = `${i + 1} of ${cards.length}`;
      [buttons[0].disabled, buttons[1].disabled] = [i <= 0, i === cards.length - 1];
      buttons.forEach((button) => (button.style.opacity = button.disabled ? 0.4 : 1));
      shows[i]?.();
    };
    cards.forEach((card, i) => card.addEventListener("toggle", () => card.open && reach(i)));
    reach(current);
    if (cards.length < 2) continue;
    const bar = document.createElement("span");
    bar.style.cssText = "margin-left:18px;font-size:12.5px";
    bar.append(...buttons, position);
    deck.firstElementChild.append(bar);
  }
}
