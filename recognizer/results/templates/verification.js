// Focusing a claim highlights its text and evidence, and scrolls the sources to the evidence.
const sources = document.querySelector(".sources");

function selectClaim(claim) {
  for (const element of document.querySelectorAll(".chosen")) element.classList.remove("chosen");
  const selector = `[data-claims~="${claim.dataset.number}"]`;
  const evidence = sources.querySelectorAll(selector);
  for (const element of [claim, ...document.querySelectorAll(selector)]) element.classList.add("chosen");
  if (evidence.length) {
    const distance = evidence[evidence.length - 1].getBoundingClientRect().top - sources.getBoundingClientRect().top;
    sources.scrollTop += distance - sources.clientHeight / 3;
  }
}

for (const claim of document.querySelectorAll(".claim")) {
  claim.addEventListener("focusin", () => selectClaim(claim));
}
