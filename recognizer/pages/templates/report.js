"use strict";
const PAGE_SIZE = 100;
const pairs = [...document.querySelectorAll(".pair")];
const texts = pairs.map((pair) => [...pair.querySelectorAll("dd")].map((side) => side.textContent).join("\n").toLowerCase());
const filters = document.getElementById("filters");
const choices = [...filters.querySelectorAll("select")];
const search = filters.querySelector("input");
const more = document.getElementById("more");
let limit = PAGE_SIZE;

function applyFilters(newLimit) {
  limit = newLimit;
  const activeChoices = choices.filter((choice) => choice.value);
  const query = search.value.trim().toLowerCase();
  let matchCount = 0;
  pairs.forEach((pair, index) => {
    const isMatch = activeChoices.every((choice) => pair.dataset[choice.name] === choice.value) && texts[index].includes(query);
    pair.hidden = !isMatch || ++matchCount > limit;
  });
  const [shown, total] = [matchCount, pairs.length].map((number) => number.toLocaleString("en"));
  filters.querySelector("output").value = shown === total ? total : `${shown} of ${total}`;
  more.hidden = matchCount <= limit;
}

filters.addEventListener("input", () => applyFilters(PAGE_SIZE));
more.addEventListener("click", () => applyFilters(limit + PAGE_SIZE));
for (const button of document.querySelectorAll("td button")) {
  button.addEventListener("click", () => {
    for (const choice of choices) choice.value = button.dataset[choice.name] ?? "";
    search.value = "";
    applyFilters(PAGE_SIZE);
    document.getElementById("errors").scrollIntoView();
  });
}
// A diagram is inserted into the DOM only when it is opened, so that a long report loads quickly.
document.addEventListener("toggle", (event) => {
  const template = event.target.querySelector("template");
  template?.replaceWith(template.content);
}, true);
applyFilters(PAGE_SIZE);
