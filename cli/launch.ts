#!/usr/bin/env node
import { launch } from "./bundle.ts";

launch(import.meta.dirname);
