import { wireButtons } from "./buttons.js";

wireButtons();
