import { byId } from "./dom.js";

byId("print").onclick = () => print();
