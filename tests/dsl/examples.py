"""Policy files that between them use every statement and every form of value."""

OPEN_SET = """\
data table "pixels.arff" with label=kind
classes wall, path, leaves
unknown glass

evidence svm with strategy=ovo

policy plain = argmax betP
policy card  = reject by bel then argmax betP over D^Θ with specificity 2..6, r=0.7
policy open  = reject by novelty with rate=5% then argmax betP
policy sets  = argmax pl over 2^Θ with r=each [0.3, 0.5, 0.7]

study folds 5 with repeats=3, seed=0

expect card given {wall: 0.8, path: 0.1, Θ: 0.1} is wall
"""

FUSION = """\
classes rock=[Rock, Cobble], sand, "Ripple 45°"
overlap only rock&sand
param trust = 90%

features texture = columns "t_*"
features colour  = columns red, green, blue with cost=2

evidence svm using texture with strategy=ovo, C=1, gamma=1/6, combine=dempster
evidence near   = knn using texture with k=7
evidence linear = logistic using colour + texture
evidence forest = classifier RandomForestClassifier using colour with n_estimators=200
evidence given  = probabilities "p_*"
evidence both   = combine near, forest by pcr6
evidence softer = both then discount with reliability=trust
evidence all    = combine svm, linear, given, softer over D^Θ

policy sets    = conformal using all with coverage=90%, score=aps, per=class
policy cheap   = minimise cost using all with costs="costs.csv", attitude=hurwicz
policy careful = undominated by maximality using all then when imprecise (defer)
policy close   = nearest over D^Θ using all
policy window  = argmax betP over D^Θ using all with specificity rock&sand..rock|sand, r=0.5
policy sure    = reject by betP using all with risk=2%, confidence=95% then answer sand
"""

STAGES = """\
data table "digits.csv" with label=digit
features shape  = columns "mor_*" with cost=6
features coarse = columns "kar_*", "zer_*" with cost=64

evidence first  = logistic using shape
evidence second = logistic using shape + coarse

policy staged = trisect by betP using first with α=0.9, β=0.4
    then when boundary (trisect by betP using second with α=0.95, β=0.3)
         when negative (trisect by betP using second with α=0.99, β=0.3)
    then argmax betP using second
policy thrifty = trisect by betP using first with α=auto
    then argmax betP using second

tune thrifty to minimise cost subject to error <= 2.5%
"""

TILES = """\
data images "floor/imgs" with labels="floor/labels.csv" then tiles 32
unknown "Ripple 45°", "Ripple vertical"
features texture = glcm with distance=2
policy paper = reject by bel then argmax pl over 2^Θ with r=0.5
"""

FACES = """\
data train = images "faces/train.npz"
data test  = images "faces/test.npz"
evidence wavelet_network with window=15, psnr=45
policy plain = argmax betP
"""

TRIALS = """\
data dev  = trials "dev.csv"  # columns claimed, true, score
data test = trials "test.csv"
policy balanced = threshold at eer
policy strict   = threshold at far 1%
policy review   = trisect by score with far=0.1%, frr=1%
"""

FILES = {"open set": OPEN_SET, "fusion": FUSION, "stages": STAGES, "tiles": TILES, "faces": FACES, "trials": TRIALS}
