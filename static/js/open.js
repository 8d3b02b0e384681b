// Opens the sandbox whose address was typed. web/internal/stage/consent.go says why the server has not.
import { byId } from "./dom.js";

// A site that opened this window could send it here again and again, and a hidden page may be a browser's guess.
if (!opener && !document.hidden) byId("open-sandbox", HTMLFormElement).submit();
