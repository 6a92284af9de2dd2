const blank = document.getElementById("blank").textContent;
const inputs = [...document.querySelectorAll("input")];
const message = document.getElementById("status");
const code = JSON.parse(blank).sheet;

// A browser may forbid storage. The page still works then, and says that drafts are not kept.
function withDrafts(action) {
  try {
    action(localStorage);
  } catch {
    message.textContent = message.dataset.noDrafts;
  }
}

// A box's name is its path among the problems, as in 0.P.1.0.
function answers() {
  const file = JSON.parse(blank);
  for (const input of inputs) {
    const path = input.name.split(".");
    const last = path.pop();
    const holder = path.length ? path.reduce((item, step) => item[step], file.problems) : file;
    holder[last] = input.value.trim();
  }
  return file;
}

inputs.forEach((input, at) => {
  const draft = `pcaquiz ${code} ${input.name}`;
  withDrafts((drafts) => (input.value = drafts.getItem(draft) ?? input.value));
  input.addEventListener("input", () => {
    message.textContent = "";
    withDrafts((drafts) => drafts.setItem(draft, input.value));
  });
  input.addEventListener("keydown", (event) => {
    // Enter also confirms a Japanese input method's text, which must not move on.
    if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    (inputs[at + 1] ?? document.getElementById("save")).focus();
  });
});

document.getElementById("save").addEventListener("click", () => {
  const file = answers();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  link.download = `answers-${code}.json`;
  link.click();
  const empty = inputs.filter((input) => input.name.includes(".") && !input.value.trim()).length;
  message.textContent = [
    message.dataset.saved.replace("%(file)s", link.download),
    empty ? message.dataset.empty.replace("%(count)s", empty) : "",
    file.student ? "" : message.dataset.noId,
  ].join(" ");
});
