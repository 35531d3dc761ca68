// A watching screen with nothing to show yet. It reloads when there is, or it is unpaired.

import { keepAwake } from "./awake.js";
import { keepFresh } from "./refresh.js";

keepAwake();
keepFresh();
