import numpy as np
from numpy.testing import assert_allclose

import spiketutor as st
from spiketutor.teaching import compare_searches


def test_each_draw_is_scored_as_if_it_were_searched_alone():
    searches = {"exhaustive": st.recover.ground_state, "ascent": st.recover.sign_ascent}
    overlaps, ratios = compare_searches(searches, [0.5, 2], 12, 6, repeats=3, rng=0)
    rng = np.random.default_rng(0)
    for place, beta in np.ndenumerate([[0.5] * 3, [2] * 3]):
        A = st.recover.patterns(
            st.sample_data(beta, np.eye(6)[0], 12, rng=rng), beta=beta
        )
        for name, search in searches.items():
            xi = A @ search(A)
            found = overlaps[name][place], ratios[name][place]
            assert_allclose(found, [xi[0] ** 2, np.sum(xi**4)])
