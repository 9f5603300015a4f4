// One process runs the tests in turn, so that only the races put several clients on the machine.
import './tools.test.mjs';
import './sessions.test.mjs';
import './delivery.test.mjs';
import './overflow.test.mjs';
import './races.test.mjs';
import './memory.test.mjs';
import './global.test.mjs';
import './hooks.test.mjs';
import './recall.test.mjs';
import './views.test.mjs';
import './review.test.mjs';
import './quoting.test.mjs';
import './setup.test.mjs';
import './setup_allow.test.mjs';
import './picker.test.mjs';
import './purge.test.mjs';
import './container.test.mjs';
