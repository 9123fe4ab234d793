#include "core/junit/roll.h"

#include "core/ids/id.h"

Roll roll_make(const Strings *ids) {
    Roll roll = {0};
    AUTO_BUF Buf plain = {0}, spelt = {0};
    vec_each (id, ids) {
        /* A list that was typed may spell an id in another way than reading a report does. */
        buf_clear(&plain);
        buf_clear(&spelt);
        id_unspell(&plain, str(*id));
        id_spell(&spelt, buf_str(&plain));
        uint32_t index = names_add(&roll.ids, buf_str(&spelt));
        if (index == roll.wanted.count)
            vec_push(&roll.wanted, 0);
        roll.wanted.at[index]++;
    }
    roll.found = xcalloc(roll.ids.count, sizeof *roll.found);
    return roll;
}

bool roll_call(const Roll *roll, Str id) {
    uint32_t index = names_find(&roll->ids, id);
    if (index != NO_INDEX)
        atomic_fetch_add(&roll->found[index], 1);
    return index != NO_INDEX;
}

void roll_release(Roll *roll) {
    names_release(&roll->ids);
    vec_release(&roll->wanted);
    free(roll->found);
}
