#!/usr/bin/env node
import { perform } from "./program.ts";

process.exitCode = await perform(process.argv.slice(2));
