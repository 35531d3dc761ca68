// Tonight's tables: naming them, and moving the camera and the TV between them.

import { post } from "../api.js";
import { openGame } from "../camera-and-tv.js";
import { openDialog } from "../dialog.js";
import { inlineForm } from "../dom.js";
import { refresh } from "../refresh.js";
import { wireButtons } from "./buttons.js";

function rename({ rename: id, name }) {
  const dialog = openDialog("Name the table", (close) => {
    const save = async (typed) => {
      await post(`/api/games/${id}/name`, { name: typed });
      close();
      await refresh();
    };
    return inlineForm("Table name", "Save", save, { value: name, autocapitalize: "words" });
  });
  dialog.querySelector("input").focus();
}

wireButtons({ rename, follow: ({ follow: id }) => openGame(`/api/games/${id}/resume`) });
