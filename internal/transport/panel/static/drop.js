// Lets files and folders be dropped onto a form, and lists all that are chosen. They are gathered in the form's first file field,
// each named by its path, so that the form is still sent as an ordinary one.

/** @param {FileSystemEntry} entry @returns {Promise<File[]>} */
async function filesIn(entry) {
  if (entry.isFile) return [renamed(await new Promise((resolve, reject) => entry.file(resolve, reject)), entry.fullPath.slice(1))];
  const [reader, files] = [entry.createReader(), []];
  // A folder is read in batches, of which the last is empty.
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length > 0; ) {
    for (const child of batch) files.push(...(await filesIn(child)));
  }
  return files;
}

/** @param {File} file @param {string} path */
const renamed = (file, path) => new File([file], path, { type: file.type });

/** @param {HTMLElement} zone */
function setUp(zone) {
  const [fields, list] = [[...zone.querySelectorAll("input[type=file]")], zone.querySelector("[data-chosen]")];
  /** @type {Map<string, File>} */
  const chosen = new Map();

  function show() {
    const all = new DataTransfer();
    for (const file of chosen.values()) all.items.add(file);
    for (const field of fields) field.files = field === fields[0] ? all.files : new DataTransfer().files;
    list.hidden = chosen.size === 0;
    list.replaceChildren(...[...chosen.keys()].map(row));
  }

  /** @param {string} path */
  function row(path) {
    const remove = Object.assign(document.createElement("button"), { type: "button", textContent: "Remove", ariaLabel: `Remove ${path}` });
    remove.onclick = () => {
      chosen.delete(path);
      show();
    };
    const item = document.createElement("li");
    item.append(Object.assign(document.createElement("span"), { textContent: path }), remove);
    return item;
  }

  /** @param {File[]} files */
  function add(files) {
    for (const file of files) if (!file.name.split("/").includes(".git")) chosen.set(file.name, file);
    show();
  }

  for (const field of fields) field.onchange = () => add([...field.files].map((file) => renamed(file, file.webkitRelativePath || file.name)));
  const form = zone.closest("form");
  form.ondragover = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("over");
  };
  form.ondragleave = () => zone.classList.remove("over");
  form.ondrop = async (event) => {
    if (!zone.classList.contains("over")) return;
    event.preventDefault();
    zone.classList.remove("over");
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    add((await Promise.all(entries.map(filesIn))).flat());
  };
}

document.querySelectorAll("[data-drop]").forEach(setUp);
