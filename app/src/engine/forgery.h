/* Messages that authenticated decryption must refuse. Each function wants a trial with its key. */

#ifndef CIPHERBENCH_FORGERY_H_
#define CIPHERBENCH_FORGERY_H_

#include "trial.h"

/* Runs the trial's last message again, forged. CB_OK means that it was refused. */
enum cb_verdict cb_forgery_try(struct cb_trial *trial, const struct cb_forgery *forgery);

/* Once for a case, on short messages: every bit of the tag, and every other part. */
enum cb_verdict cb_forge_thoroughly(struct cb_trial *trial);

/* For each row, on its last message, which was number `number`. */
enum cb_verdict cb_forge_row(struct cb_trial *trial, uint32_t number);

#endif
