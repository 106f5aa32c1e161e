// A convenience only: each link also opens by itself.
"use strict";

const reasons = document.getElementById("reasons");

if (reasons) {
  reasons.closest("p").hidden = false;
  reasons.addEventListener("input", () => {
    for (const link of document.querySelectorAll(".link:not(.suspect)")) link.open = reasons.checked;
  });
}
